add_part(watch PUBLIC cudalab_report)
