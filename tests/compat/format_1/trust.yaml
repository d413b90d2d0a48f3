# Commands that `dim verify --trust-file` may run. Review changes as you would a CI script.
# `scripts` holds the SHA-256 of each file that a command runs by name.
format: 1
commands:
- type: EXEC_TRACE
  command: 'echo ok :: ^ok$'
- type: STATIC_CHECK
  command: ./check.sh
  scripts:
    check.sh: 4279d274213399fc3c098dfcd38dfbc9d73981869ad5190f46bd0c4f73170c66
- type: TEST_RESULT
  command: 'false'
