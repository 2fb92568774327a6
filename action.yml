name: kubeschema
description: Checks Kubernetes manifests as the API server would, and annotates the lines to edit
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: The files and folders to check, between spaces or on lines of their own. Quote a name that has a space.
    default: .
  args:
    description: More options for `kubeschema check`, written like `paths`. Nothing in them is expanded.
    default: ""
  base:
    description: The branch, tag or commit for `--base`. `auto` is the base of a pull request or a merge queue, and `none` is no base.
    default: auto
  working-directory:
    description: The folder that the repository is checked out in.
    default: .
  install-only:
    description: With `true`, kubeschema is put on PATH and nothing is checked.
    default: "false"
  cache:
    description: With `false`, downloaded charts and CRDs are not kept between runs.
    default: "true"
  version:
    description: The release to install. By default it has the version of this Action.
    default: ""
  releases:
    description: The URL under which each release has its folder. By default the releases are those of this Action's repository.
    default: ""

# Inputs reach the scripts only as environment variables, so none can become shell text.
runs:
  using: composite
  steps:
    - name: Install kubeschema
      id: install
      shell: bash
      env:
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_INSTALL_ONLY: ${{ inputs.install-only }}
        INPUT_VERSION: ${{ inputs.version }}
        # action_repository is empty under `uses: ./`.
        INPUT_RELEASES: ${{ inputs.releases || format('{0}/{1}/releases/download', github.server_url, github.action_repository || github.repository) }}
      run: bash "$GITHUB_ACTION_PATH/release/action/install.sh"

    - name: Keep the downloads
      if: inputs.cache == 'true'
      uses: actions/cache@v6
      with:
        path: ${{ env.KUBESCHEMA_CACHE }}
        key: ${{ steps.install.outputs.cache-of-day }}
        restore-keys: ${{ steps.install.outputs.cache-of-month }}

    - name: Check
      if: inputs.install-only != 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PATHS: ${{ inputs.paths }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/release/action/check.sh"
