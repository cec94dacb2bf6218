add_part(watch PUBLIC cudalab_report PRIVATE utf8proc::utf8proc)
