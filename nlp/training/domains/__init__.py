"""The recipe of the fashion, beauty and general models: `python -m nlp.training.domains`."""
