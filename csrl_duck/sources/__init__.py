"""Reads users' files, tables and frames into typed work tables."""

from csrl_duck.sources.column import Column, Role
from csrl_duck.sources.reader import Reader

__all__ = ["Column", "Reader", "Role"]
