name: tosa-verify
description: Check TOSA graphs against a target, annotate the lines at fault, and summarise the causes.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: Files, folders and patterns to check, one to a line.
    default: "."
  profile:
    description: A profile's name or file. Without it, the configuration's, or `main`.
    default: ""
  args:
    description: More options, separated by spaces.
    default: ""
  summary:
    description: Whether to add the Markdown report to the job's summary.
    default: "true"
  tflite:
    description: Whether to install Arm's converter, so that .tflite files are checked. Otherwise a folder's are skipped.
    default: "false"

runs:
  using: composite
  steps:
    - name: Install tosa-verify
      shell: bash
      env:
        EXTRAS: ${{ inputs.tflite == 'true' && '[tflite]' || '' }}
      run: |
        if [ "$RUNNER_OS" = Windows ]; then python=python bin=Scripts; else python=python3 bin=bin; fi
        "$python" -m venv "$RUNNER_TEMP/tosa-verify"
        "$RUNNER_TEMP/tosa-verify/$bin/python" -m pip install --quiet --disable-pip-version-check \
          "$GITHUB_ACTION_PATH$EXTRAS"
    - name: Check the graphs
      shell: bash
      # Inputs arrive as variables, so the shell never reads them as code.
      env:
        PATHS: ${{ inputs.paths }}
        PROFILE: ${{ inputs.profile }}
        ARGS: ${{ inputs.args }}
        SUMMARY: ${{ inputs.summary }}
      run: |
        # PATH cannot hold the folder on Windows, where the colon after its drive would split it in two.
        if [ "$RUNNER_OS" = Windows ]; then bin=Scripts; else bin=bin; fi
        command=$RUNNER_TEMP/tosa-verify/$bin/tosa-verify
        read -r -d '' -a words <<< "$ARGS" || true
        if [ -n "$PROFILE" ]; then words+=(--profile "$PROFILE"); fi
        words+=(--)
        # `read` drops the blanks around each line, and the command expands the patterns.
        while read -r path; do
          if [ -n "$path" ]; then words+=("$path"); fi
        done <<< "${PATHS//$'\r'/}"
        # The summary comes first, since under --fix only the first run has fixes to tell of.
        if [ "$SUMMARY" = true ]; then
          "$command" --format markdown "${words[@]}" >> "$GITHUB_STEP_SUMMARY" || true
        fi
        "$command" --format github "${words[@]}"
