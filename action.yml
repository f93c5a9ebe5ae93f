name: Passdown
description: Check a change to the agents' memory, and summarise it for the reviewer.
inputs:
  since:
    description: The revision to compare with. By default, the base of the pull request or push.
    default: ""
  strict:
    description: Whether a warning fails the job too, `true` or `false`.
    default: "false"
  path:
    description: The folder of the checkout, which needs its whole history.
    default: .
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.x"
        update-environment: false
    # Values reach the scripts through the environment, so that none can become code.
    - name: Install Passdown
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/passdown"
        PATH="$RUNNER_TEMP/passdown/bin:$RUNNER_TEMP/passdown/Scripts:$PATH"
        python -I -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Review and check the memory
      shell: bash
      env:
        SINCE: ${{ inputs.since }}
        STRICT: ${{ inputs.strict }}
        FOLDER: ${{ inputs.path }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        PATH="$RUNNER_TEMP/passdown/bin:$RUNNER_TEMP/passdown/Scripts:$PATH"
        case $STRICT in
          true) strict=--strict ;;
          false) strict= ;;
          *) echo "::error::The input strict must be true or false."; exit 2 ;;
        esac
        if [ -n "$SINCE" ]; then
          since=$SINCE
        elif [ -n "$GITHUB_BASE_REF" ]; then
          since=origin/$GITHUB_BASE_REF
        elif git -C "$FOLDER" cat-file -e "$BEFORE^{commit}" 2>/dev/null; then
          since=$BEFORE
        else
          since=origin/${DEFAULT_BRANCH:-HEAD}
        fi

        said=$RUNNER_TEMP/passdown.log review=$RUNNER_TEMP/passdown.md status=0
        passdown -C "$FOLDER" review --since="$since" --markdown >"$review" 2>"$said" || status=$?
        head -c 1000000 "$review" >>"$GITHUB_STEP_SUMMARY" # GitHub drops a summary over 1 MiB
        passdown -C "$FOLDER" check --since="$since" --format github $strict 2>>"$said" || status=$?

        # Messages quote stored text, which the runner must not take for commands.
        token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$token"
        cat "$said"
        echo "::$token::"
        exit $status
