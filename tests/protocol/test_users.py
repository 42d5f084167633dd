"""What docs/protocol.md and docs/testing-your-engine.md promise."""

import json
import re

import pytest

MINIMAL = "harness/protocol/adapters/minimal_adapter.py"
STUCK = "lockstep/blocks/oak_trapdoor/open"


def served(engine):
    return f"exec:redstep serve --engine {engine}"


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_transcript_is_what_both_ends_say(desk):
    page = (desk.root / "docs/protocol.md").read_text()
    transcript = re.search(r"```transcript\n(.*?)```", page, re.S)[1].splitlines()
    requests, answers = ([line[2:] for line in transcript if line[0] == end] for end in "><")
    (desk.folder / "case.json").write_text(json.dumps(json.loads(requests[1])["run"]))

    tapped = "exec:tee requests | redstep serve --engine model"
    assert desk.redstep("replay", "case.json", "--engine", tapped).returncode == 0
    assert (desk.folder / "requests").read_text().splitlines()[: len(requests)] == requests
    result = desk.redstep("serve", "--engine", "model", input="\n".join(requests))
    assert result.stdout.splitlines() == answers


def test_run_and_bench_give_what_they_give_in_process(desk):
    case = desk.write_case()
    outputs = [desk.redstep("run", case, "--engine", name) for name in ("fast", served("fast"))]
    assert "open" in outputs[0].stdout
    assert outputs[0].stdout == outputs[1].stdout
    digests = {
        json_lines(desk.redstep("bench", case, "--json", "--engine", name))[0]["digest"]
        for name in ("fast", served("fast"), desk.python_engine(MINIMAL))
    }
    assert len(digests) == 1


def test_seeded_fault_is_found_and_shrunk_as_in_process(desk):
    fault = "faulty:facing-diode-priority"
    options = ["--seed", 1, "--cases", 5000, "--jobs", 1, "--max-findings", 1]
    saved = []
    for folder, engine in (("here", fault), ("there", served(fault))):
        assert (
            desk.redstep("fuzz", *options, "--engine", engine, "--corpus", folder).returncode == 1
        )
        [path] = (desk.folder / folder).iterdir()
        case = json.loads(path.read_text())
        saved.append((case["blocks"], case["steps"]))
    assert saved[0] == saved[1]


def test_shrink_works_through_the_protocol(desk):
    blocks = {f"{x},0,0": "stone" for x in range(20)} | {"0,1,0": "oak_trapdoor"}
    case = desk.write_case(blocks=blocks, steps=[{"tick": 9}, {"use": "0,1,0"}, {"tick": 3}])
    desk.redstep("shrink", case, "-o", "small.json", "--engine", desk.mock("stuck"))
    assert len(json.loads((desk.folder / "small.json").read_text())["blocks"]) == 1


def test_campaign_stays_inside_the_capabilities(desk):
    result = desk.redstep("fuzz", "--cases", 100, "--engine", desk.python_engine(MINIMAL), "--json")
    assert result.returncode == 0, result
    assert json_lines(result)[-1]["skipped"] == 0


def test_case_outside_the_capabilities_is_skipped_and_no_pass(desk):
    case = desk.write_case(blocks={"0,0,0": "observer"}, steps=[{"tick": 1}])
    result = desk.redstep("replay", case, "--engine", desk.python_engine(MINIMAL))
    assert result.returncode == 2
    assert "skipped 1: block observer" in result.stdout


def test_against_replaces_the_model(desk):
    stuck = desk.mock("stuck")
    case = desk.write_case(steps=[{"use": "0,1,0"}])
    assert desk.redstep("replay", case, "--engine", stuck, "--against", stuck).returncode == 0
    result = desk.redstep("replay", case, "--engine", stuck, "--against", desk.mock("none"))
    assert result.returncode == 1


def test_lower_strictness_overlooks_more(desk):
    # This engine shows every scheduled tick with the wrong priority.
    engine = served("model") + """ | sed -u 's/"delay":/"priority":3,&/g'"""
    blocks = {"0,0,0": "stone", "0,1,0": "redstone_torch", "1,0,0": "lever[face=wall,facing=east]"}
    steps = [{"repeat": 20, "steps": [{"use": "1,0,0"}, {"tick": 2}]}]
    case = desk.write_case(blocks=blocks, steps=steps)
    exact, states, order_free = (
        desk.redstep("replay", case, "--engine", engine, "--strictness", level)
        for level in ("exact", "blocks", "order-free")
    )
    assert (exact.returncode, states.returncode, order_free.returncode) == (1, 0, 2)
    assert "(pending: priority)" in exact.stdout
    assert "skipped 1: it depends on torch burnout" in order_free.stdout


def test_mismatch_names_the_level(desk):
    options = ["--engine", desk.mock("stuck"), "--strictness", "order-free"]
    result = desk.redstep("replay", desk.write_case(), *options)
    assert "strictness: order-free" in result.stdout
    assert "--strictness order-free" in result.stdout


def accepting(desk, text, command, misbehaviour="stuck"):
    (desk.folder / "known.txt").write_bytes(text.encode())
    target = ["--seed", 1, "--cases", 30, "--jobs", 1] if command == "fuzz" else ["cases"]
    engine = desk.mock(misbehaviour)
    return desk.redstep(command, *target, "--engine", engine, "--accepted", "known.txt")


@pytest.fixture
def trapdoor(desk):
    (desk.folder / "cases").mkdir()
    return desk.write_case("cases/a trapdoor.json")


@pytest.mark.parametrize("command", ["replay", "fuzz"])
def test_accepted_finding_keeps_the_run_green_until_it_is_fixed(desk, trapdoor, command):
    line = f"{STUCK} {trapdoor}\n"
    new = accepting(desk, "lockstep/blocks/repeater/*\n", command)
    assert new.returncode == 1
    assert f"accept: {STUCK} " in new.stdout
    known = accepting(desk, line, command)
    assert known.returncode == 0, known
    assert "accepted" in known.stdout and "fixed" not in known.stdout
    fixed = accepting(desk, line, command, misbehaviour="none")
    assert fixed.returncode == 0
    assert f"known.txt:1: fixed: {trapdoor} now passes; remove the line" in fixed.stdout


def test_line_with_a_case_accepts_no_other_case_in_replay(desk, trapdoor):
    desk.write_case("cases/other.json")
    assert "FAILED cases/other.json" in accepting(desk, f"{STUCK} {trapdoor}", "replay").stdout
    assert accepting(desk, STUCK, "replay").returncode == 0


def test_accepted_file_reads_as_users_save_it(desk, trapdoor):
    text = f"\ufeff# Ours\r\n\r\n  Lockstep/Blocks/* \t {trapdoor} \r\n"
    assert accepting(desk, text, "replay").returncode == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [("\ncases/a.json", "known.txt:2: a line must"), ("crash # soon", "there is no case")],
)
def test_bad_accepted_file_is_an_error(desk, trapdoor, text, words):
    result = accepting(desk, text, "replay")
    assert result.returncode == 2
    assert words in result.stderr


def test_guide_works_from_an_empty_folder(desk):
    guide = (desk.root / "docs/testing-your-engine.md").read_text()
    walk = guide[: guide.index("## Strictness")]
    script = "".join(re.findall(r"```sh\n(.*?)```", walk, re.S))
    script = script.replace("# exits 1", "&& exit 1 || test $? = 1")
    desk.env["adapters"] = str((desk.root / MINIMAL).parent)
    result = desk.call(["sh", "-ec", script])
    assert result.returncode == 0, result
    for line in "".join(re.findall(r"```text\n(.*?)```", walk, re.S)).splitlines():
        assert line.strip() in result.stdout
