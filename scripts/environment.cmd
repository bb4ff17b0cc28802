@echo off
rem Called by run.cmd and test.cmd, with any extra in brackets. It leaves %venv% ready to use.
for %%F in ("%~dp0..") do set "root=%%~fF"
set "venv=%root%\.venv"
if defined PERCEPTRON_TUI_VENV set "venv=%PERCEPTRON_TUI_VENV%"
set "stamp=%venv%\installed%~1"
set "wanted=%root%\pyproject.toml"
if not exist "%venv%\Scripts\python.exe" goto create
"%venv%\Scripts\python.exe" -I -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:]))" "%wanted%" "%stamp%" 2>nul
if errorlevel 1 goto install
exit /b 0

:create
if not defined PYTHON call :try python
if not defined PYTHON call :try py
if not defined PYTHON (
    echo perceptron-tui: Python 3.10 or newer is needed. Install it, or name it in PYTHON. 1>&2
    exit /b 2
)
echo Making a virtual environment in "%venv%" 1>&2
"%PYTHON%" -m venv "%venv%" 1>&2
if errorlevel 1 (
    echo perceptron-tui: Could not make a virtual environment. Check PYTHON, or set PERCEPTRON_TUI_VENV to a folder you can write. 1>&2
    exit /b 2
)

:install
echo Installing dependencies (once) 1>&2
"%venv%\Scripts\python.exe" -m pip install --quiet --disable-pip-version-check --editable "%root%%~1" 1>&2
if errorlevel 1 (
    echo perceptron-tui: pip could not install the dependencies. Check the network, or see docs\how-to\install.md. 1>&2
    exit /b 2
)
copy /y "%wanted%" "%stamp%" >nul
exit /b 0

:try
%1 -c "import sys; sys.exit(sys.version_info < (3, 10))" >nul 2>nul
if "%errorlevel%"=="0" set "PYTHON=%1"
exit /b 0
