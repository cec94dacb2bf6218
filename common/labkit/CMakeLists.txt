add_part(labkit SOURCES *.cpp judge/*.cpp matchers/*.cpp
    PUBLIC cudalab_profile cudalab_protocol Catch2::Catch2 CUDA::toolkit PRIVATE cudalab::check cudalab_error_text)
# For exercises that are programs. The first start leaves it out.
add_part(labkit_programs SOURCES programs/*.cpp PUBLIC cudalab_labkit)

# It compares up to 100,000 lines at a time.
target_compile_options(cudalab_labkit PRIVATE -Og)
target_compile_options(cudalab_labkit_programs PRIVATE -Og)

# How the workbook builds an instructor's tests at run time: the words of a command, one to a line.
set(kit_headers $<REMOVE_DUPLICATES:$<TARGET_PROPERTY:cudalab_labkit,INTERFACE_INCLUDE_DIRECTORIES>>)
set(kit_command "${CMAKE_CXX_COMPILER}" -std=c++20 "-I$<JOIN:${kit_headers},\n-I>"
    -Wl,--allow-shlib-undefined,--disable-new-dtags "-Wl,-rpath,$ORIGIN/..")
foreach(library IN LISTS CUDALAB_KIT_LIBRARIES)
    list(APPEND kit_command $<TARGET_LINKER_FILE:${library}>
        -Xlinker -rpath -Xlinker $<TARGET_LINKER_FILE_DIR:${library}>)
endforeach()
list(JOIN kit_command "\n" kit_command)
file(GENERATE OUTPUT "${CUDALAB_SHARE}/kit-command" CONTENT "${kit_command}\n")
