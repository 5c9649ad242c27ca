"""`selector-cache.json`: what each selector resolved to, the last time that it was used."""

from pydantic import BaseModel, Field

from schemas.selector import Selector

CACHE_FILE = "selector-cache.json"
CACHE_VERSION = 1


class CacheEntry(BaseModel):
    resolved: Selector
    stage: int = Field(ge=1, le=6)
    scrolled: bool = Field(default=False, description="The control was out of sight.")


class SelectorCacheFile(BaseModel):
    version: int = CACHE_VERSION
    entries: dict[str, CacheEntry] = Field(default_factory=dict, description="By a hash of app, page and selector.")
