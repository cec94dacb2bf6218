add_part(running PUBLIC cudalab_course PRIVATE cudalab::check cudalab_error_text)
