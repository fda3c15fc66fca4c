declare namespace cap = "urn:oasis:names:tc:emergency:cap:1.2";

for $info in /cap:alert/cap:info
where $info/cap:area/cap:areaDesc = "Uplands"
return <notice event="{ $info/cap:event }">{ $info/cap:headline/text() }</notice>
