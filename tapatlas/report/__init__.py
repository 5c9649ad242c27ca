"""The HTML reports of a map, a run and a diff. Each is one file that needs no network and no other file."""

from tapatlas.report.diff_report import write_diff_report
from tapatlas.report.map_report import write_report
from tapatlas.report.rendering import REPORT_FILE
from tapatlas.report.run_report import write_run_report

__all__ = ["REPORT_FILE", "write_diff_report", "write_report", "write_run_report"]
