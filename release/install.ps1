# Installs the binary of a kubeschema release on Windows, once its checksum matches. It changes no file but that binary.
#
#   KUBESCHEMA_INSTALL_DIR   the folder to put it in, by default ~\.local\bin
#   KUBESCHEMA_VERSION       the version, by default that of the release that this script came with
#   KUBESCHEMA_RELEASES      the URL under which each release has its folder, such as v0.2.0/

# Under Invoke-Expression, this block keeps the names and preferences out of the user's session.
& {
    Set-StrictMode -Version 3
    $ErrorActionPreference = 'Stop'
    # Drawing the progress bar makes downloads many times slower in Windows PowerShell 5.1.
    $ProgressPreference = 'SilentlyContinue'

    # release/assemble.sh fills these in.
    $default_version=''
    $default_releases=''

    function Get-Setting([string] $Name, [string] $Default) {
        $value = [Environment]::GetEnvironmentVariable($Name)
        if ($value) { $value } else { $Default }
    }

    function Get-Target {
        if ($env:OS -ne 'Windows_NT') { throw 'this installer is for Windows; use install.sh' }
        # A 32-bit PowerShell has the machine's own architecture in the first of these.
        $machine = Get-Setting PROCESSOR_ARCHITEW6432 $env:PROCESSOR_ARCHITECTURE
        # Windows on Arm emulates x86-64.
        if ($machine -notin 'AMD64', 'ARM64') {
            throw "there is no binary for Windows on $machine; build one from a checkout with: cargo install --locked --path ."
        }
        'x86_64-pc-windows-msvc'
    }

    function Save-Download([string] $Release, [string] $File, [string] $Folder) {
        $path = Join-Path $Folder $File
        try {
            Invoke-WebRequest -UseBasicParsing -TimeoutSec 600 -Uri "$Release/$File" -OutFile $path
        } catch {
            throw "cannot download $($Release -replace '://.*@', '://')/${File}: $($_.Exception.Message)"
        }
        $path
    }

    function Save-VerifiedDownload([string] $Release, [string] $File, [string] $Folder) {
        $sums = Get-Content -LiteralPath (Save-Download $Release SHA256SUMS $Folder)
        $expected = foreach ($line in $sums) {
            $checksum, $listed = $line -split '\s+\*?', 2
            if ($listed -ceq $File) { $checksum }
        }
        if (-not $expected) { throw "SHA256SUMS has no checksum for $File; nothing was installed" }
        $path = Save-Download $Release $File $Folder
        $actual = (Get-FileHash -Algorithm SHA256 -LiteralPath $path).Hash.ToLower()
        if ($actual -ne "$expected") {
            throw "the checksum of $File is $actual, but SHA256SUMS says $expected; nothing was installed"
        }
        $path
    }

    # The binary is tried beside its final place and then renamed, so an earlier one stays until the new one is known to run.
    function Install-Binary([string] $Binary, [string] $Folder) {
        $final = Join-Path $Folder kubeschema.exe
        $staged = Join-Path $Folder ".kubeschema-$([Guid]::NewGuid()).exe"
        $null = [IO.Directory]::CreateDirectory($Folder)
        try {
            [IO.File]::Copy($Binary, $staged)
            $installed = try { & $staged --version } catch { $null }
            if (-not $installed -or $LASTEXITCODE -ne 0) { throw 'the binary does not run here; nothing was installed' }
            if ([IO.File]::Exists($final)) {
                [IO.File]::Replace($staged, $final, [NullString]::Value)
            } else {
                [IO.File]::Move($staged, $final)
            }
        } finally {
            [IO.File]::Delete($staged)
        }
        "Installed $installed in $Folder"
    }

    $version = (Get-Setting KUBESCHEMA_VERSION $default_version) -replace '^v'
    if ($version -notmatch '^[0-9][0-9A-Za-z.+-]*\z') { throw 'KUBESCHEMA_VERSION must be a version such as 0.2.0' }
    $releases = Get-Setting KUBESCHEMA_RELEASES $default_releases
    if ($releases -notmatch '^https?://') { throw 'KUBESCHEMA_RELEASES must be a URL that starts with https:// or http://' }
    $folder = Get-Setting KUBESCHEMA_INSTALL_DIR (Join-Path $HOME '.local\bin')
    # .NET does not know PowerShell's working folder, so it gets an absolute path.
    $folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($folder)
    $name = "kubeschema-v$version-$(Get-Target)"

    $scratch = [IO.Directory]::CreateDirectory((Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid()))).FullName
    try {
        $archive = Save-VerifiedDownload "$($releases.TrimEnd('/'))/v$version" "$name.zip" $scratch
        try {
            Expand-Archive -LiteralPath $archive -DestinationPath $scratch
        } catch {
            throw "cannot unpack $name.zip; nothing was installed"
        }
        Install-Binary ([IO.Path]::Combine($scratch, $name, 'kubeschema.exe')) $folder
    } finally {
        Remove-Item -Recurse -Force -LiteralPath $scratch
    }
    $isOnPath = $folder -in $env:PATH.Split([IO.Path]::PathSeparator)
    if (-not $isOnPath -and -not $env:KUBESCHEMA_INSTALL_DIR) { 'That folder is not on PATH yet.' }
}
