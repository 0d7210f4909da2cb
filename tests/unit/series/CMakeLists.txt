akin_unit_test(series SOURCES series_test.cpp LIBRARIES sig-series)
