"""A whole shop in one file that any supported database can restore.

The file is gzipped JSON Lines: a header, batches of rows by table, and an end mark.
"""
