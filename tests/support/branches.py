"""A team whose code retries a payment some number of times, and a memory that says how many."""

from support.world import Repo

WORDS = {3: "three", 4: "four", 5: "five", 6: "six", 7: "seven"}
THREE, FIVE, SEVEN = (f"A payment is tried {WORDS[it]} times" for it in (3, 5, 7))

OK, STALE = "VERIFIED", "STALE"
CACHE = "Answers are cached for a minute"
CACHE_FILE = {"src/cache.py": "import time\n\nTTL = 60\n\ndef get(key):\n    return None\n"}


def retries(number, top="", bottom=""):
    filler = "".join(f"LIMIT_{it} = {it}\n" for it in range(8))
    return {"src/retry.py": f"{top}{filler}RETRIES = {number}\n{filler.lower()}{bottom}"}


def evidence(number):
    return f"CONTAINS:src/retry.py :: RETRIES = {number}"


def command(number):
    return f"STATIC_CHECK:grep -q 'RETRIES = {number}' src/retry.py"


def reword(clone, memory, number, *options, piece=evidence):
    claim = f"A payment is tried {WORDS[number]} times"
    return clone.dim(
        "update", memory, "-c", claim, "--remove-evidence", 1, "-e", piece(number), *options
    )


def seen(clone, *options):
    """The status of each claim that applies, after a check."""
    found = clone.json("verify", *options)["memories"]
    return {it["claim"]: it["status"] for it in found if it["applies"]}


def begin(ann, bob, piece=evidence):
    ann.commit(retries(3), "Retry")
    ann.sh("git push -q")
    memory = ann.remember(THREE, piece(3))
    ann.sh("git push -q")
    bob.sh("git pull -q")
    return memory


def branch_with(clone, memory, number, name="feature"):
    clone.sh(f"git switch -qc {name} origin/main --no-track")
    clone.commit(retries(number), f"Try {number} times")
    reword(clone, memory, number)
    clone.sh(f"git push -qu origin {name}")


def fresh(near, name, options=""):
    """A new clone, as CI makes one."""
    clone = Repo.clone(near.path.parent / "hub.git", near.path.parent / name, options)
    clone.dim("init", "--no-hooks")
    return clone


LANDINGS = {
    "merge": "git merge -q --no-ff -m Merge origin/{0}",
    "rebase": "git checkout -q origin/{0} && git rebase -q main && git checkout -qB main",
    "cherry-pick": "git cherry-pick main..origin/{0}",
    "squash": "git merge -q --squash origin/{0} && git commit -qm Squash",
}


def forge(near):
    """A clone without dim, which lands branches as a forge does."""
    path = near.path.parent / "forge"
    clone = Repo(path) if path.exists() else Repo.clone(near.path.parent / "hub.git", path)
    clone.sh("git pull -q")
    return clone


def land(near, how="squash", name="feature"):
    """After main has moved on, in the same file too; and the branch is deleted."""
    clone = forge(near)
    file = clone / "src/retry.py"
    clone.commit({"src/retry.py": f"# before {name}\n{file.read_text()}"})
    clone.sh(f"{LANDINGS[how].format(name)} && git push -q origin main :{name}")
    return clone
