add_part(oral PUBLIC cudalab_grading PRIVATE cudalab_authoring)
