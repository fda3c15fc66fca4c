<?xml version="1.0" encoding="UTF-8"?>
<cap:alert xmlns:cap="urn:oasis:names:tc:emergency:cap:1.2">
  <cap:identifier>fire-007</cap:identifier>
  <cap:sender>fire.example.org</cap:sender>
  <cap:sent>2026-03-03T14:05:00-00:00</cap:sent>
  <cap:status>Exercise</cap:status>
  <cap:msgType>Alert</cap:msgType>
  <cap:scope>Public</cap:scope>
  <cap:info>
    <cap:category>Fire</cap:category>
    <cap:event>Fire</cap:event>
    <cap:urgency>Immediate</cap:urgency>
    <cap:severity>Extreme</cap:severity>
    <cap:certainty>Observed</cap:certainty>
    <cap:headline><![CDATA[Warehouse fire: shut doors & windows]]></cap:headline>
    <cap:area><cap:areaDesc>Harbour</cap:areaDesc></cap:area>
  </cap:info>
</cap:alert>
