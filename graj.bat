@echo off
rem Double-click this on Windows to open the referee's page. Arguments replace "play", as in: graj.bat doctor
setlocal
set "ARGUMENTS=%*"
if "%~1"=="" set "ARGUMENTS=play"

rem The newest Python for which every dependency has a wheel comes first; see docs/troubleshooting.md.
echo Szukam Pythona... Looking for Python...
set "PYTHON="
for %%V in (3.14 3.13 3.12 3.11) do if not defined PYTHON py -%%V -c "" <nul >nul 2>nul && set "PYTHON=py -%%V"
rem The Python install manager fetches a version that is missing.
if not defined PYTHON set "PYTHON=py exec -3.14"

%PYTHON% "%~dp0scripts\run.py" %ARGUMENTS%
if %ERRORLEVEL% equ 0 exit /b 0
echo.
echo Pomoc: docs\szybki-start.md    Help: docs\troubleshooting.md
pause
exit /b 1
