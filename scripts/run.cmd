@echo off
rem Starts the app from this checkout, setting up whatever it needs: scripts\run.cmd [ARGS]
setlocal
call "%~dp0environment.cmd"
if errorlevel 1 exit /b 2
"%venv%\Scripts\perceptron-tui.exe" %*
