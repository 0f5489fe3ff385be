name: mcp-aot
description: Checks an MCP server's tools, and reports which changes break its clients.
inputs:
  working-directory:
    description: The project's folder, in which mcp-aot is installed.
    default: '.'
  base:
    description: What to compare with. The default is the first parent, which in a pull request is its target.
    default: ''
  fail-on:
    description: The mildest change that fails the job. One of breaking, risky and never.
    default: breaking
  max-warnings:
    description: The most warnings that do not fail the job. The default is any number.
    default: ''
  run:
    description: Whether to run the server to get its lists, as --run does.
    default: 'false'
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      # As variables, the inputs cannot become part of the script.
      env:
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        MAX_WARNINGS: ${{ inputs.max-warnings }}
        RUN: ${{ inputs.run == 'true' && 'yes' || '' }}
      run: npx --no -- mcp-aot ci --fail-on "$FAIL_ON" ${BASE:+--base "$BASE"} ${MAX_WARNINGS:+--max-warnings "$MAX_WARNINGS"} ${RUN:+--run}
