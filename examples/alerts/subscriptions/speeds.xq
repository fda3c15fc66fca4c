declare option output:method "text";

//*:headline[matches(., "\d+ km/h")]/string()
