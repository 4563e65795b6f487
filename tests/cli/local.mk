TEST_EXTENSIONS = .t .md .py
T_LOG_COMPILER = $(PYTHON) $(srcdir)/tests/cli/transcript.py --probity probity$(EXEEXT)
MD_LOG_COMPILER = $(T_LOG_COMPILER)
PY_LOG_COMPILER = $(PYTHON)

TESTS += $(end_to_end) $(manual)
EXTRA_DIST += $(end_to_end) tests/cli/transcript.py tests/cli/manifest-1.json

end_to_end =
end_to_end += tests/cli/check.t
end_to_end += tests/cli/certificates.t
end_to_end += tests/cli/audit.t
end_to_end += tests/cli/convert.t
end_to_end += tests/cli/explain.t
end_to_end += tests/cli/gallery.t
end_to_end += tests/cli/judging_test.py
end_to_end += tests/cli/gen.t
end_to_end += tests/cli/generating_test.py
end_to_end += tests/cli/options.t
end_to_end += tests/cli/plot.t
end_to_end += tests/cli/process_test.py
end_to_end += tests/cli/protocols.t
end_to_end += tests/cli/saved_files.t
end_to_end += tests/cli/solve.t
end_to_end += tests/cli/stress.t
end_to_end += tests/cli/threads.t
end_to_end += tests/cli/validate.t
end_to_end += tests/cli/verify.t
