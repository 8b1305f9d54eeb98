import os
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from needs import need

from burble import Model

pytest.register_assert_rewrite("reference")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

# Without these, the suite takes about a minute. Each is a folder, a file or a test function, wherever that lies.
SLOW = {
    "bots",
    "pictures",
    "web",
    "test_chain_command.py",
    "test_chain_large.py",
    "test_parser.py",
    "test_a_name_comes_first_as_often_as_the_chain_makes_it",
    "test_a_sample_is_even_and_repeatable_and_lifts_the_limit",
    "test_a_sample_larger_than_the_source_loses_nothing_between_blocks",
    "test_a_seed_gives_the_same_text_whatever_has_been_labelled",
    "test_accents_survive_on_any_system",
    "test_every_line_keeps_the_form_is_new_and_reads_on",
    "test_forms_of_your_own",
    "test_no_damaged_byte_changes_the_model_unnoticed",
    "test_odd_text_simply_works",
    "test_shell_examples",
    "test_splitting_and_filtering",
    "test_text_has_exactly_the_size_asked_for",
    "test_the_classic_walk_keeps_to_the_count_throughout",
    "test_threads_can_share_a_model_that_is_learning",
    "test_tiny_sources_carry_on_to_any_size",
}


def pytest_itemcollected(item):
    """The tests of `shared_data` are slow too, since most of them learn a novel."""
    file = item.path.relative_to(Path(__file__).parent)
    if SLOW & {*file.parts, item.name.partition("[")[0]} or "shared_data" in getattr(item, "fixturenames", ()):
        item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _repeatable_chance(request):
    """Calls with no seed differ from each other as they do for users, but are the same in every run of a test."""
    random.seed(request.node.nodeid)
    seeds, process, make = random.Random(request.node.nodeid), os.getpid(), np.random.default_rng

    def default_rng(seed=None):  # a forked child keeps real chance, or it would draw the same seeds as its parent
        return make(seeds.getrandbits(64) if seed is None and os.getpid() == process else seed)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np.random, "default_rng", default_rng)
        yield


@pytest.fixture(scope="session")
def shared_data():
    """The folder of sample files that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    need(folder.is_dir(), "the sample files in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).resolve().parents[1] / "examples"


@pytest.fixture(scope="session")
def lighthouse(examples):
    """A model of the sample text. Tests must not change it."""
    return Model.from_files(examples / "lighthouse.txt")
