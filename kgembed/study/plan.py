"""A study's file: which models to train, how to score them, and which tables to draw."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from kgembed import evaluate
from kgembed.errors import KgembedError, check_choice, for_caller, option
from kgembed.methods import METHODS, method_module
from kgembed.methods.settings import build_settings
from kgembed.support.files import StrPath, read_text

Value = bool | int | float | str
STUDIES = ("thesis", "thesauri")


def study_file(study: StrPath) -> Path:
    """Return the path of a study's file.

    Args:
        study: `thesis` or `thesauri`, which kgembed ships, or the path of your own file.

    Raises:
        KgembedError: If it is neither.
    """
    if study in STUDIES:
        return Path(__file__).with_name(f"{study}.toml")
    if not Path(study).is_file():
        raise KgembedError(f"{study} is neither a file nor a known study ({', '.join(STUDIES)})")
    return Path(study).resolve()


class Part(BaseModel):
    """A part of the file. Unknown keys and values of the wrong type are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class GraphPlan(Part):
    """A selection. `keep` and `vocab` name files, or similarity sets."""

    source: str = "wordnet"
    vocab_size: int | None = None
    keep: list[str] = []
    vocab: list[str] = []
    relations: list[str] = []
    pos: list[str] = []
    lang: list[str] = []
    responses: str | None = None
    paper_version: str | None = None
    differs: str = ""


class ModelPlan(Part):
    """A method on a graph, a thesaurus of the corpus, or a saved model."""

    method: str | None = None
    graph: str | None = None
    saved: str | None = None
    preset: str | None = None
    with_preset: dict[str, Value] = {}  # settings that a quick study drops together with the preset
    settings: dict[str, Value] = {}
    differs: str = ""


class EvaluationPlan(Part):
    """One of `evaluate.TASKS`, with its data sets and options."""

    task: str
    data: list[str] = []
    options: dict[str, Value] = {}
    differs: str = ""


class Column(Part):
    """One figure of an evaluation: the mean over these data sets and metrics, of `value` or of a detail."""

    evaluation: str
    dataset: str | list[str]
    metric: str | list[str]
    field: str = "value"

    @property
    def scores(self) -> list[tuple[str, str]]:
        """The data set and the metric of each score that the figure averages."""
        datasets, metrics = ([names] if isinstance(names, str) else names for names in (self.dataset, self.metric))
        return [(dataset, metric) for dataset in datasets for metric in metrics]


class TablePlan(Part):
    """`rows` leads from each model to the paper's figures x 100, one for each column; `nan` or [] for none."""

    title: str
    text: str = ""
    columns: list[str] = Field(min_length=1)
    rows: dict[str, list[float]] = Field(min_length=1)
    deviations: dict[str, list[float]] = {}
    sweep: bool = False
    against: str | None = None
    agreement: bool = False

    def published(self, model: str, column: str) -> tuple[float, float]:
        """Return the paper's figure and its deviation, on their natural scale."""
        place = self.columns.index(column)
        value, deviation = (
            part[model][place] / 100 if part.get(model) else math.nan for part in (self.rows, self.deviations)
        )
        return value, deviation


class Plan(Part):
    """A whole study, as its TOML file states it."""

    title: str = "Study"
    paper: str = ""
    seeds: list[int] = Field([0], min_length=1)
    threads: int = Field(1, ge=1)
    corpus: str | None = None
    paper_corpus: str = ""
    graphs: dict[str, GraphPlan] = {}
    models: dict[str, ModelPlan]
    evaluations: dict[str, EvaluationPlan]
    columns: dict[str, Column]
    tables: list[TablePlan] = Field(min_length=1)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Return the plan in a TOML file.

        Raises:
            KgembedError: If any part of it is wrong. The message names that part.
        """
        try:
            plan = cls.model_validate(tomllib.loads(read_text(path)))
        except ValidationError as error:
            first = error.errors()[0]
            problem = "unknown key" if first["type"] == "extra_forbidden" else first["msg"].lower()
            raise KgembedError(f"{path}: {'.'.join(map(str, first['loc']))}: {problem}") from error
        except ValueError as error:
            raise KgembedError(f"{path} is not valid TOML: {error}") from error
        for section, check in (
            (plan.models, plan._check_model),
            (plan.evaluations, plan._check_evaluation),
            (plan.columns, plan._check_column),
            ({table.title: table for table in plan.tables}, plan._check_table),
        ):
            for name, part in section.items():
                try:
                    check(part)  # type: ignore[arg-type]
                except KgembedError as error:
                    raise KgembedError(f"{path}: {name}: {error}") from error
        return plan

    def adjusted(
        self, *, quick: bool, seeds: int | None, settings: Mapping[str, object], corpus: StrPath | None
    ) -> Self:
        """Return the plan as these arguments of `study.run` change it.

        Raises:
            KgembedError: If an argument is wrong, or leaves no table.
        """
        if seeds is not None and seeds < 1:
            raise KgembedError(f"{option('seeds')} must be at least 1")
        methods = sorted({model.method for model in self.models.values() if model.method})
        for name in settings:
            check_choice(f"method in {for_caller('--set', '`settings`')}", name.partition(".")[0], methods)
        models = {name: _adjusted(model, quick, settings) for name, model in self.models.items()}
        tables = [table for table in self.tables if not (quick and table.sweep)]
        if not tables:
            raise KgembedError(f"every table of this study is a sweep; leave out {option('quick')}")
        if seeds:
            chosen = list(range(seeds))
        elif quick:
            chosen = self.seeds[:1]
        else:
            chosen = list(dict.fromkeys(self.seeds))
        changes = {"corpus": str(Path(corpus).resolve())} if corpus else {}
        return self.model_copy(update={"models": models, "tables": tables, "seeds": chosen, **changes})

    def needed(self) -> dict[str, list[str]]:
        """Return the models that the tables show, each with the evaluations that its columns come from."""
        needs: dict[str, list[str]] = {}
        for table in self.tables:
            for model in table.rows:
                needs.setdefault(model, []).extend(self.columns[column].evaluation for column in table.columns)
        return {model: list(dict.fromkeys(evaluations)) for model, evaluations in needs.items()}

    def sweep_settings(self, name: str) -> dict[str, Any]:
        """Return what a sweep may vary: a model's settings, and the size of its vocabulary."""
        model = self.models[name]
        graph = {"vocab_size": self.graphs[model.graph].vocab_size} if model.graph else {}
        return {"method": model.method, **full_settings(model), **graph} if model.method else {}

    def _check_model(self, model: ModelPlan) -> None:
        if (model.method is None) == (model.saved is None):
            raise KgembedError("a model needs either `method` or `saved`")
        if model.method:
            check_choice("method", model.method, [*METHODS, "thesaurus"])
            full_settings(model)
        elif model.settings or model.preset:
            raise KgembedError("a saved model takes no settings")
        if model.method in METHODS:
            check_choice("graph", model.graph or "", list(self.graphs))
        elif model.graph:
            raise KgembedError("a thesaurus or a saved model takes no `graph`")

    def _check_evaluation(self, evaluation: EvaluationPlan) -> None:
        check_choice("task", evaluation.task, list(evaluate.TASKS))
        if not evaluation.data and evaluation.task != "links":
            raise KgembedError("name the evaluation's `data`")
        for given in evaluation.options:
            check_choice("option", given, [name for name in task_options(evaluation.task) if name != "against"])

    def _check_column(self, column: Column) -> None:
        check_choice("evaluation", column.evaluation, list(self.evaluations))
        if not column.scores:
            raise KgembedError("name a `dataset` and a `metric`")

    def _check_table(self, table: TablePlan) -> None:
        for column in table.columns:
            check_choice("column", column, list(self.columns))
        for model, figures in [*table.rows.items(), *table.deviations.items()]:
            check_choice("model", model, list(self.models))
            if len(figures) not in (0, len(table.columns)):
                raise KgembedError(f"{model} has {len(figures)} figures for {len(table.columns)} columns")
        if table.against and not any(self.sweep_settings(model).get(table.against) for model in table.rows):
            raise KgembedError(f"no model of the table sets {table.against!r}")


def task_options(task: str) -> list[str]:
    """Return the names of the options that an evaluation task takes."""
    parameters = signature(getattr(evaluate, task)).parameters.values()
    return [parameter.name for parameter in parameters if parameter.kind == parameter.KEYWORD_ONLY]


def full_settings(model: ModelPlan, **more: Any) -> dict[str, Any]:
    """Return every setting of a trained model, so that a change in a default is a change in the model."""
    if "seed" in model.with_preset | model.settings:
        raise KgembedError("a model's seed comes from the study's `seeds`")
    return asdict(build_settings(_module(model), model.preset, model.with_preset | model.settings | more))


def departures(model: ModelPlan) -> list[str]:
    """Return remarks on where a model's own settings overrule or complete its preset's."""
    preset = getattr(_module(model), "PRESETS", {}).get(model.preset, {}) if model.method else {}
    own = model.with_preset | model.settings
    changed = [name for name in own if name in preset and preset[name] != own[name]]
    added = [name for name in model.with_preset if name not in preset]
    overruled = [f"{name} {_shown(own[name])} in place of {_shown(preset[name])}" for name in changed]
    completed = [f"{name} {_shown(own[name])}, which the preset leaves open" for name in added]
    return overruled + completed


def _shown(value: Value) -> str:
    return f"{value:,}" if type(value) is int else str(value)


def _module(model: ModelPlan) -> ModuleType:
    if model.method == "thesaurus":
        from kgembed.methods import thesaurus

        return thesaurus
    return method_module(model.method or "")


def _adjusted(model: ModelPlan, quick: bool, settings: Mapping[str, object]) -> ModelPlan:
    if not model.method:
        return model
    changes: dict[str, Any] = {}
    if quick and model.preset:
        note = f"kgembed's default settings in place of the preset {model.preset}"
        changes = {"preset": None, "with_preset": {}, "differs": "; ".join(filter(None, [note, model.differs]))}
    prefix = f"{model.method}."
    given = {name.removeprefix(prefix).replace("-", "_"): v for name, v in settings.items() if name.startswith(prefix)}
    adjusted = model.model_copy(update=changes | {"settings": model.settings | given})
    full_settings(adjusted)
    return adjusted
