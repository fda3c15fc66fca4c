(: The element is sent only when there is something to put in it. :)
<evacuate>{
  for $area in //*:info[*:parameter[*:valueName = "level"]/*:value > 4.5]/*:area
  order by $area descending
  return <area>{ string($area) }</area>
}</evacuate>
