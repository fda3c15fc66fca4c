(: The shared engine has no regular expressions, so Saxon runs this one. :)
//*:headline[matches(., "\d+ km/h")]/string()
