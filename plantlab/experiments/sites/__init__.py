"""North against south: can a leaf tell where it grew? (Šulc and Matas, section 5.5)"""
