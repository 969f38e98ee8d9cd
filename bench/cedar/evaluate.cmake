# bench/rules_cedar.py asks for this program.
add_executable(cedar-evaluate EXCLUDE_FROM_ALL bench/cedar/evaluate.c)
target_include_directories(cedar-evaluate PRIVATE tests/unit)
target_link_libraries(cedar-evaluate PRIVATE libwarrant)
