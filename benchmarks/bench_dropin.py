"""One unchanged markovify program, run against markovify and against burble's module, each in its own process."""

import json
import subprocess
import sys
from pathlib import Path

from harness import Figure

TARGETS = {
    "10k": {"`Text`": 3, "`NewlineText`": 3, "`make_sentence`": 3},
    "100k": {},
    "0.8M": {"`Text`": 3, "`NewlineText`": 3, "`make_sentence`": 100, "`make_s": 30},
}
SAVING = ("`to_json`", "`from_json`", "pickling")  # no target: these are the standard library's work on both sides


def figures(texts):
    script = Path(__file__).with_name("dropin_script.py")
    for size, targets in TARGETS.items():
        ours, theirs = (
            json.loads(subprocess.check_output([sys.executable, script, module, texts[size]]))
            for module in ("burble.markovify", "markovify")
        )
        for job, cost in ours.items():
            target = next((target for name, target in targets.items() if job.startswith(name)), None)
            if target is None and size == "10k":
                continue
            if target is None and not job.startswith(SAVING):
                target = 1
            yield Figure(job, "drop-in", size, cost, "markovify", theirs[job], target)
