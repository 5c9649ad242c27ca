"""`proof.json`: what running a generated suite on its own app has shown. `generate` writes the suite accordingly."""

import hashlib
from pathlib import Path

from pydantic import BaseModel, Field

from schemas.errors import NewerFormat
from schemas.files import read_bytes, read_model, write_json
from schemas.journal import JOURNAL_FILE, MAX_JOURNAL_BYTES

PROOF_FILE = "proof.json"
PROOF_VERSION = 1


class ScenarioProof(BaseModel):
    """What one scenario must do differently in order to pass."""

    dropped_parts: list[str] = Field([], description="Parts of its page that were not there.")
    dropped_controls: list[str] = Field([], description="Controls that could not be tapped as in the crawl.")
    dropped_results: list[str] = Field([], description="Controls that did not open the page that the crawl saw.")
    loose: bool = Field(False, description="The checks that tell its page from a look-alike did not hold.")
    known_crashes: list[str] = []
    known_writes: list[str] = []
    skip: str = Field("", description="Why it cannot be made to pass.")


class Proof(BaseModel):
    """It holds for one state of one dump, and is passed over once the crawl has gone on."""

    version: int = PROOF_VERSION
    crawl: str = Field("", description="The SHA-256 of the journal.")
    scenarios: dict[str, ScenarioProof] = Field({}, description="By the id of the page or the name of the journey.")
    failed_flows: dict[str, str] = Field({}, description="Flows that did not work, each with the reason.")
    passes: dict[str, int] = Field({}, description="How often each scenario's text has passed, by its SHA-256.")
    finished: bool = False

    def of(self, subject: str) -> ScenarioProof:
        return self.scenarios.get(subject) or ScenarioProof()


def read_proof(dump: Path) -> Proof | None:
    """Return the proof of the dump as it is now, or None if there is none."""
    path = dump / PROOF_FILE
    if not path.is_file():
        return None
    proof = read_model(path, Proof, "Delete it, and run `tapatlas build` again.")
    if proof.version > PROOF_VERSION:
        raise NewerFormat.of(path, proof.version)
    return proof if proof.crawl == new_proof(dump).crawl else None


def new_proof(dump: Path) -> Proof:
    journal = dump / JOURNAL_FILE
    content = read_bytes(journal, MAX_JOURNAL_BYTES) if journal.is_file() else b""
    return Proof(crawl=hashlib.sha256(content).hexdigest())


def write_proof(dump: Path, proof: Proof) -> None:
    write_json(dump / PROOF_FILE, {"version": PROOF_VERSION, **proof.model_dump(mode="json", exclude_defaults=True)})
