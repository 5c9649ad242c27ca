"""The HTML pages. Each is one file that needs no network and no other file."""

from tapatlas.report.map_report import REPORT_FILE, write_report

__all__ = ["REPORT_FILE", "write_report"]
