<?xml version="1.0" encoding="UTF-8"?>
<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">
  <identifier>wind-112</identifier>
  <sender>weather.example.org</sender>
  <sent>2026-03-02T09:40:00-00:00</sent>
  <status>Exercise</status>
  <msgType>Alert</msgType>
  <scope>Public</scope>
  <info>
    <category>Met</category>
    <event>Wind</event>
    <urgency>Expected</urgency>
    <severity>Moderate</severity>
    <certainty>Likely</certainty>
    <headline>Gusts to 90 km/h on high ground</headline>
    <area><areaDesc>Uplands</areaDesc></area>
  </info>
</alert>
