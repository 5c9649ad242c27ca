"""What a crawl left out and may have changed, and the files that say so."""
