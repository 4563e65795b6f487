check_PROGRAMS += tests/chain/components_test
