check_PROGRAMS += tests/chain/components_test
check_PROGRAMS += tests/chain/explore_test
check_PROGRAMS += tests/chain/packing_test
