"""The stages that turn a dump into a report, and the cache that lets each do only what changed.

A stage's `up_to_date` changes nothing on disk, and may be asked before any stage has run.
"""
