@echo off
rem Runs an installed Consort. CONSORT_JAVA_OPTS holds further options for the JVM.
setlocal
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
"%JAVA%" "@%~dp0jvm.options" %CONSORT_JAVA_OPTS% -jar "%~dp0..\lib\consort.jar" %*
exit /b %ERRORLEVEL%
