@echo off
rem Runs an installed Consort. CONSORT_JAVA_OPTS holds further options for the JVM.
setlocal DisableDelayedExpansion
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"
rem Older consoles than Windows Terminal print colours as text.
if not defined WT_SESSION set "NO_COLOR=1"
"%JAVA%" "@%~dp0jvm.options" %CONSORT_JAVA_OPTS% -jar "%~dp0..\lib\consort.jar" %*
exit /b %ERRORLEVEL%
