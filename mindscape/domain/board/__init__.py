"""Kanban boards, one for each project, that people and agents share."""
