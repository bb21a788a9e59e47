// CMake needs one source file to build the tests' precompiled headers with.
