"""The public API, which the command line uses too."""

from dimag.api.project import Project
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence, Finding, Outcome, Result
from dimag.model.memory import Kind, Level, Memory, Status
from dimag.session import Assessed
from dimag.verify.report import Report

__all__ = [
    "Assessed",
    "DimError",
    "Evidence",
    "Finding",
    "Kind",
    "Level",
    "Memory",
    "Outcome",
    "Project",
    "Report",
    "Result",
    "Status",
]
