@echo off
rem Runs the tests, setting up whatever they need: scripts\test.cmd [PYTEST ARGS]
setlocal
call "%~dp0environment.cmd" [test]
if errorlevel 1 exit /b 2
cd /d "%root%"
"%venv%\Scripts\python.exe" -m pytest -n 2 %*
