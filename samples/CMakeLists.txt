add_executable(linking linking.cpp)
target_link_libraries(linking PRIVATE hastings::hastings)

# Least squares gives a slope of 1.99.
add_test(NAME Samples.Linking COMMAND linking)
set_tests_properties(Samples.Linking PROPERTIES PASS_REGULAR_EXPRESSION "slope +(1\\.9[89]|2\\.00)")
