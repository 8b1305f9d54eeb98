import pytest
from fuzzing import TARGETS


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", TARGETS)
def test_the_fuzzer_starts_from_inputs_that_burble_accepts(name, tmp_path):
    target, seeds = TARGETS[name]
    for seed in seeds:
        assert target(tmp_path / "input.txt", seed)
