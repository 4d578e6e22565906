"""Turns findings into what a report shows: the policy on them, their locations and their causes."""
