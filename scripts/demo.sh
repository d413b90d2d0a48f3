#!/bin/sh
# In a throwaway repository, shows lint finding and fixing false statements, and then a claim
# verified, broken by a merge, and recovered.
# Uses the `dim` on PATH, or else installs this checkout into .venv first.
# Given a new folder, it works there and leaves the repository behind.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
if ! command -v dim >/dev/null; then
    [ -x "$project/.venv/bin/dim" ] || "$project/scripts/install.sh"
    PATH=$project/.venv/bin:$PATH
fi

if [ $# -gt 0 ]; then
    mkdir "$1"
    scratch=$(cd "$1" && pwd)
else
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
fi
export GIT_CONFIG_GLOBAL="$scratch/gitconfig" XDG_STATE_HOME="$scratch/state"
git config --global user.name Demo
git config --global user.email demo@example.com
git init -q -b main "$scratch/shop"
cd "$scratch/shop"

echo 'def total(cents): return sum(cents)' > prices.py
printf '[project]\nrequires-python = ">=3.11"\n' > pyproject.toml
printf '%s\n' '- Use Python 3.11 or later.' '- Totals come from `prices.py`.' > AGENTS.md
git add . && git commit -qm 'Add up prices'
git mv prices.py money.py
printf '[project]\nrequires-python = ">=3.12"\n' > pyproject.toml
git commit -qam 'Rename the module, and drop Python 3.11'

# Prints a command and runs it. It must exit with the second argument, or else with 0.
show() {
    printf '\n$ %s\n' "$1"
    status=0
    eval "$1" 2>&1 || status=$?
    [ "$status" = "${2:-0}" ]
}

show 'cat AGENTS.md'
show 'dim lint' 2
show 'dim lint --fix'

git commit -qam 'Mend AGENTS.md'
git switch -qc discounts
echo 'def discount(price): return float(price) * 0.9' >> money.py
git commit -qam 'Add discounts'
git switch -q main

show 'dim init'
show 'dim remember "Prices are whole cents" -e "STATIC_CHECK:! grep -n float money.py"'
show 'dim verify'
show 'git merge -q discounts'
show 'dim recall prices'
show 'git revert --no-edit HEAD >/dev/null'
show 'dim verify'
