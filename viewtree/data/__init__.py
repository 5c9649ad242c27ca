"""Is this data, or the app's own text? Identity, the guard, page names, content checks and `diff` all ask here.

The evidence, strongest first:

1. It holds a value that the crawl typed (`page_data`).
2. It differed between two looks at its page, or between two items (`looks`).
3. Its source is known: the app's package, or a reply of its server (`page_data`, `screen_data`).
4. Structure: rows of a list or a table, links to items, the value beside a caption (`lists`, `rows`, `screen_data`).
5. The shape of its words: figures, dates and prose (`wording`).

`screen_data.data_of` answers from one tree. `page_data.PageData` adds all that a crawl saw of the page.
"""
