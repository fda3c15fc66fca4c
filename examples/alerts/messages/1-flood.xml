<?xml version="1.0" encoding="UTF-8"?>
<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">
  <identifier>river-041</identifier>
  <sender>rivers.example.org</sender>
  <sent>2026-03-02T06:15:00-00:00</sent>
  <status>Exercise</status>
  <msgType>Alert</msgType>
  <scope>Public</scope>
  <info>
    <category>Met</category>
    <event>Flood</event>
    <urgency>Immediate</urgency>
    <severity>Severe</severity>
    <certainty>Observed</certainty>
    <headline>River over its banks; bridge closed</headline>
    <parameter><valueName>level</valueName><value>4.7</value></parameter>
    <area><areaDesc>Harbour</areaDesc></area>
    <area><areaDesc>Old Town</areaDesc></area>
  </info>
</alert>
