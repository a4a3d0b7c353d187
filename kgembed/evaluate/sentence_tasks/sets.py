"""Finding GLUE's tasks and its diagnostic set, and the files that train and score each."""

import re
from dataclasses import dataclass
from pathlib import Path

from kgembed.errors import KgembedError
from kgembed.evaluate.common.datasets import GITHUB, KnownFile, KnownFolder, known_name, set_name
from kgembed.evaluate.sentence_tasks.examples import Examples, read_examples
from kgembed.support.files import Readable, StrPath, files_in, plain_name
from kgembed.tables import heading

_GLUE = "https://dl.fbaipublicfiles.com/glue/data"
_ARCHIVES = {
    "CoLA": "f212fcd832b8f7b435fb991f101abf89f96b933ab400603bf198960dfc32cbff",
    "SST-2": "d67e16fb55739c1b32cdce9877596db1c127dc322d93c082281f64057c16deaa",
    "RTE": "6bf86de103ecd335f3441bd43574d23fef87ecc695977a63b82d5efb206556ee",
    "WNLI": "ae0e8e4d16f4d46d4a0a566ec7ecceccfd3fbfaa4a7a4b4e02848c0f2561ac46",
    "MNLI": "e7c1d896d26ed6caf700110645df426cc2d8ebf02a5ab743d5a5c68ac1c83633",
}
_ZIPS = {heading(name): KnownFile(f"glue/{name}.zip", f"{_GLUE}/{name}.zip", sum_) for name, sum_ in _ARCHIVES.items()}
KNOWN: dict[str, KnownFile | KnownFolder] = {
    **_ZIPS,
    "mrpc": KnownFolder(
        "glue/MRPC",
        f"{GITHUB}/MegEngine/Models/78882f9cbaa037ad701f47d47bb80b66ad95ce87/official/nlp/bert/glue_data/MRPC",
        {
            "train.tsv": "69abcedee3cf738c6ce58d772e43e1b7cdf5b4edee4aceda459c0d9f4e5599f3",
            "dev.tsv": "9e8f284788040f7c9ecde2e1b3c07237c756f926bd9ef8548ef5d34b56f69f17",
        },
    ),
    "diagnostic": KnownFile(
        "glue/diagnostic/diagnostic-full.tsv",
        "https://www.dropbox.com/s/ju7d95ifb072q9f/diagnostic-full.tsv?dl=1",
        "f3e30cb6e5b8f229c0883f3da66d7378c6f037a5c89be9ca7d33929ab3333115",
    ),
}
SICK = KnownFile(
    "glue/SICK/SICK_train.txt",
    f"{GITHUB}/brmson/dataset-sts/11bb9cf92419821f3bf907e9bd22291bed84d990/data/sts/sick2014/SICK_train.txt",
    "266cf8047149bd1d68138dd30439f3122bff30069740ac6705bb6197d9f1b48e",
)
THESIS_TASKS = ("cola", "sst2", "mrpc", "rte", "wnli")
NLI_LABELS = {"entailment", "neutral", "contradiction"}

_NOT_TASKS = ("mnli", "sick", "stsb")  # in a folder of tasks: two serve the diagnostic set, and one has no classes
_FILE_ROLES = {"train": "train", "dev": "dev|dev_matched|trial|valid|validation", "diagnostic": r"diagnostic[\w-]*"}


@dataclass(frozen=True)
class Task:
    """Rows to train on and rows to score. `trained_on` names the training rows if they are another set's."""

    name: str
    train: Examples
    test: Examples
    trained_on: str | None = None


def read_tasks(*data: StrPath, nli: StrPath | None = None) -> list[Task]:
    """Return the tasks that the arguments name.

    Args:
        *data: Known tasks; a task's folder, archive or one of its files; or a folder of tasks.
        nli: The pairs that train the diagnostic set's classifier: `mnli`, `sick` or a path.

    Raises:
        KgembedError: If an argument leads to no task, or a task's files do not fit each other.
    """
    tasks = []
    for item in data or (*THESIS_TASKS, "diagnostic"):
        name = known_name(item, KNOWN)
        path = KNOWN[name].fetch() if name else Path(item)
        found = _tasks_at(path, name, nli)
        if not found and path.is_dir():
            inner = [each for each in sorted(path.glob("[!.]*")) if heading(set_name(each)) not in _NOT_TASKS]
            found = [task for each in inner if _is_container(each) for task in _tasks_at(each, None, nli)]
        if not found:
            raise KgembedError(f"{path} holds no task; it needs train.tsv and dev.tsv, or diagnostic-full.tsv")
        tasks += found
    return tasks


def _is_container(path: Path) -> bool:
    return path.is_dir() or plain_name(path).endswith((".zip", ".tar", ".tgz"))


def _roles(files: list[Readable]) -> dict[str, Readable]:
    """The file in each role, from the top folder that has any. None, if several folders are as high."""
    pattern = "|".join(f"(?P<{role}>{names})" for role, names in _FILE_ROLES.items())
    matches = {file: re.fullmatch(rf"(?:sick_)?(?:{pattern})\.(?:tsv|csv|txt)", plain_name(file)) for file in files}
    fitting = sorted((file for file in files if matches[file]), key=lambda file: ("full" in file.name, str(file)))
    depth = {file: len(Path(str(file)).parts) for file in fitting}
    top = [file for file in fitting if depth[file] == min(depth.values())]
    if len({str(file.parent) for file in top}) != 1:
        return {}
    return {match.lastgroup or "": file for file in top if (match := matches[file])}


def _tasks_at(path: Path, name: str | None, nli: StrPath | None) -> list[Task]:
    place = path if _is_container(path) else path.resolve().parent
    with files_in(place) as files:
        roles = _roles(files)
        if place != path and path.name != getattr(roles.get("train"), "name", None):
            roles["dev"] = path
        if not (scored := roles.get("dev") or roles.get("diagnostic")):
            return []
        test = read_examples(scored)
        if test.groups:
            trained_on, train = _nli_examples(nli, Path(str(scored)).resolve().parent.parent)
            return [_checked(Task("diagnostic", train, test, trained_on))]
        if "train" not in roles:
            raise KgembedError(f"{scored} needs a train.tsv beside it")
        return [_checked(Task(name or _task_name(place), read_examples(roles["train"]), test))]


def _task_name(path: Path) -> str:
    name = set_name(path)
    return heading(name) if heading(name) in KNOWN else name


def _nli_examples(nli: StrPath | None, glue_folder: Path) -> tuple[str, Examples]:
    """The set that was asked for; or else MNLI where it is at hand, or else SICK."""
    known = {"mnli": _ZIPS["mnli"], "sick": SICK}
    if nli is None:
        nli = _nli_at_hand(glue_folder)
    name = known_name(nli, known)
    path = known[name].fetch() if name else Path(nli)
    with files_in(path) as files:
        file = files[0] if len(files) == 1 else _roles(files).get("train")
        if file is None:
            raise KgembedError(f"{path} holds no train.tsv; name the file of inference pairs to train on")
        examples = read_examples(file)
    if not set(examples.labels) >= NLI_LABELS:
        raise KgembedError(
            f"the diagnostic set needs entailment, neutral and contradiction, which {path} does not have"
        )
    return name.upper() if name else set_name(path), examples


def _nli_at_hand(glue_folder: Path) -> StrPath:
    if any((glue_folder / "MNLI").glob("*")):
        return glue_folder / "MNLI"
    if _ZIPS["mnli"].is_at_hand():
        return "mnli"
    return glue_folder / "SICK" if any((glue_folder / "SICK").glob("*")) else "sick"


def _checked(task: Task) -> Task:
    if len(task.train.texts[0]) != len(task.test.texts[0]):
        raise KgembedError(
            f"{task.name}: one file has pairs and the other single sentences; give both the same columns"
        )
    if unseen := set(task.test.labels) - set(task.train.labels):
        raise KgembedError(f"{task.name}: no training row has the label {min(unseen)!r}; use the same labels in both")
    if not 2 <= len(set(task.train.labels)) <= len(task.train.labels) // 3:
        raise KgembedError(f"{task.name}: the training rows need two or more classes as labels, with several rows each")
    return task
