"""Answers that students might give to the exercises, in a file for each chapter.

A language model wrote them from the wording of the chapters, before it saw the checks or the
solutions. They are not the work of real students. Each file has two dicts, `RIGHT` and `WRONG`,
of the form {exercise: {what the student did: function of rng}}.
"""
